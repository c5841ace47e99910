from tests.graphs import Sketch


def test_a_proposal_about_authors_has_a_page(world, site):
    world.load(Sketch().claim("a", by="Nora Whitley").claim("b", by="Nora Whitely"))
    world.run("upkeep")
    (proposal,) = world.queue("same-author")
    page = site.client.get(f"/findings/{proposal.id}")
    assert page.status_code == 200
    assert "may be one author" in page.text and "<svg" in page.text
