from decisis.server.demo_customers import add_customers


async def test_a_subject_links_to_its_timeline_and_track_record_in_all_workspaces(go, api):
    await add_customers(api.database)
    await api.note("They pay by cheque", subjects=["Customer:Acme"])

    page = await (await go("/node?id=demo-acme-refund&workspace=demo-support")).follow("customer:acme")

    assert page.texts(".rows .line > a") == [
        "They pay by cheque",
        "Refund Acme Corp's unused seats demo-acme-refund",
        "They renewed for two years.",
        "Give Acme Corp 20% off its renewal demo-acme-discount",
    ]
    assert page.texts(".figures li") == ["2 taken", "1 successful", "1 pending", "1 exception"]
    assert (await page.follow("1 successful")).text(".total") == "1 decision"
    assert (await go("/subject?name=customer:nobody")).text(".total") == "Nothing is about this subject."
