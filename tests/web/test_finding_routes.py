import json

from daemons.api import Client
from tests.graphs import Sketch


def test_a_response_model_drops_nothing_that_the_client_gives(world, site):
    world.load(Sketch().claim("a", valid_until="2020", by="North").support("p", "a").attack("q", "a"))
    world.cypher("MATCH (c:Claim {id: 'p'}) CREATE (c)-[:CITES]->(:Source {id: 's', retracted: true})")
    world.run("staleness")
    client = Client.over(world.space)
    ids = client.findings.ids()
    for path, result in {
        "findings": client.findings.page(ids, 0, 50),
        **{f"findings/{id_}": client.findings.show(id_) for id_ in ids},
        **{f"claims/{id_}": client.claims.show(id_) for id_ in "ap"},
    }.items():
        assert site.client.get(f"/api/{path}").json() == json.loads(json.dumps(result))
    assert site.client.get("/api/claims/p").json()["sources"][0]["retracted"] is True


def test_a_decision_that_comes_too_late_gives_its_outcome_and_an_error(world, site):
    world.load(Sketch().claim("a", valid_until="2020"))
    world.run("staleness")
    world.cypher("MATCH (c:Claim) SET c.text = 'Reworded.'")
    answer = site.client.post(f"/api/findings/{world.queue()[0].id}/accept")
    outcome = answer.json()
    assert (answer.status_code, outcome["done"], outcome["error"]) == (409, False, outcome["message"])
