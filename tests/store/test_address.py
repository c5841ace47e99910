from daemons.store.address import Address, from_environment


def test_tests_see_no_server_in_the_environment():
    assert from_environment() is None


def test_empty_variables_count_as_unset(monkeypatch):
    for name in ("URI", "USERNAME", "DATABASE"):
        monkeypatch.setenv(f"NEO4J_{name}", "")
    assert from_environment() is None
    monkeypatch.setenv("NEO4J_URI", "bolt://db.invalid")
    assert from_environment() == Address("bolt://db.invalid", "neo4j", "")


def test_the_environment_names_the_server_and_the_password_is_not_shown(monkeypatch):
    given = {"URI": "bolt://db.invalid", "USERNAME": "ada", "PASSWORD": "se cret", "DATABASE": "debate"}
    for name, value in given.items():
        monkeypatch.setenv(f"NEO4J_{name}", value)
    assert from_environment() == Address(*given.values())
    assert "se cret" not in repr(from_environment())
