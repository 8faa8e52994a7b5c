import pytest

SUBJECTS = ["customer:Acme, Inc.", "ticket:PAY-12"]


@pytest.mark.parametrize("style", ["madr", "nygard"])
async def test_subjects_are_written_only_if_asked_and_survive_an_edit_either_way(repository, api, style):
    await repository.log("private", label="Refund", subjects=["customer:jane"])
    await repository.write("private", "--style", style)
    await repository.log("named", label="Discount", subjects=SUBJECTS)
    await repository.write("named", "--subjects")
    for id in ("private", "named"):
        await api.update(id, context="They asked")
    await repository.write()

    await repository.assert_settled()
    text = b"".join(repository.files().values())
    assert (b"jane" in text, b"ticket:PAY-12" in text, text.count(b"They asked")) == (False, True, 2)
    assert await api.node("private", "subjects") == {"subjects": ["customer:jane"]}
    assert await api.node("named", "subjects") == {"subjects": SUBJECTS}

    for id in ("private", "named"):
        await api.update(id, subjects=["service:billing"])
    await repository.write()
    await repository.assert_settled()
    text = b"".join(repository.files().values())
    assert (b"PAY-12" in text, text.count(b"service:billing")) == (False, 1)

    await api.update("named", subjects=[])
    await repository.write()
    await repository.assert_settled()
    assert b"billing" not in b"".join(repository.files().values())
