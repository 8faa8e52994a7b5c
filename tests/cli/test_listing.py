def test_a_queue_is_listed_with_the_filters_of_the_explorer(user, own):
    for name, day in (("first", "01"), ("other", "02"), ("last", "03")):
        subject = f"customer:{own}{'-labs' if name == 'other' else ''}"
        user.text("log", name, "--id", f"{own}-{name}", "--subject", subject, "--revisit-after", f"2020-01-{day}")
    user.text("log", "Rests on it", "--id", f"{own}-resting", "--informed-by", f"{own}-other")
    user.text("outcome", f"{own}-other", "failed", "--subject", f"ticket:{own}")

    def listed(*flags):
        page = user.json("list", *flags)
        return [node["id"].removeprefix(f"{own}-") for node in page["nodes"]], page["more"]

    assert listed("--due", "--subject", f"Customer:{own}") == (["first", "last"], False)
    assert listed("--due", "--subject", f"customer:{own}", "-n", "1") == (["first"], True)
    assert listed("--due", "--before", "2020-01-01") == ([], False)
    assert listed("--second-look") == (["resting"], False)
    user.text("revisit", f"{own}-resting", "It holds", "--subject", f"ticket:{own}")
    assert len(listed("--kind", "outcome", "--kind", "revisit", "--subject", f"ticket:{own}")[0]) == 2
    assert "--order" in user.error("list", "--due", "--order", "oldest")
