import pytest

from decisis import Client, DecisionsConfig, Invalid


def test_the_defaults_are_filled_in():
    assert DecisionsConfig().model_dump() == {
        "url": None,
        "api_key": None,
        "workspace": None,
        "author": None,
        "decision_limit": 5,
        "auto_inject": True,
        "inject_strategy": "first_only",
    }


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"decison_limit": 3}, "no decison_limit. Did you mean decision_limit?"),
        ({"inject_strategy": "always"}, "inject_strategy is not valid.*'first_only' or 'every_iteration'"),
        ({"decision_limit": -1}, "decision_limit"),
        ({"decision_limit": True}, "decision_limit"),
        ({"auto_inject": "perhaps"}, "auto_inject"),
        ({"url": "localhost:7464"}, "url.*http://"),
        ({"workspace": "a\nb"}, "workspace.*control"),
    ],
)
def test_a_wrong_key_or_value_is_named(fields, said):
    for make in (DecisionsConfig, Client):
        with pytest.raises(Invalid, match=said):
            make(**fields)


def test_keywords_win_over_a_config_and_the_key_is_not_shown():
    client = Client(DecisionsConfig(workspace="a", api_key="k3y", decision_limit=2), workspace="b")

    assert (client.config.workspace, client.config.decision_limit, client.config.api_key.get_secret_value()) == (
        "b",
        2,
        "k3y",
    )
    assert "k3y" not in repr(client.config)
