import pytest

HEAT = "* Burn wood pellets\n* Use an electric heat pump\n* Leave it unheated\n"
PUMP, REST = "Use an electric heat pump", ["Burn wood pellets", "Leave it unheated"]


@pytest.mark.parametrize(
    ("text", "chosen", "rejected"),
    [
        ("## Considered Options\n* C\n* C#\n  * nested\n## Decision Outcome\nChosen option: \"C#\", because", "C#", ["C"]),
        ("## Options\n1. **Redis**: fast\n2. **Kafka**: big\n## Decision\nWe use Kafka rather than Redis.", "Kafka", ["Redis"]),
        ("## Options\n### A: Buy\n### B: Build\n## Decision\nWe follow option B.", "B: Build", ["A: Buy"]),
        ("## Options\n| Option | Cost |\n|-|-|\n| Buy (chosen) | 3 |\n| Build | 9 |", "Buy", ["Build"]),
        ("## Betrachtete Optionen\n- Kauf\n- Bau\n## Entscheidung\nGewählte Option: „Bau“, weil es geht", "Bau", ["Kauf"]),
        ("## Decision\nWe use Redis, and drop Kafka.\n## Alternatives\n- Kafka\n- Mail", None, ["Kafka", "Mail"]),
        ("## Options\n- Buy\n- Build\n## Decision\nTo be made.", None, []),
        (f"## Alternatives\n{HEAT}## Decision\nIt will be warmed by a heat pump.", PUMP, REST),
        (f"## Decision\nIt will be warmed by a heat pump.\n## Alternatives\n{HEAT}", PUMP, REST),
        (f"## Options\n{HEAT}## Decision\nChosen option: heat pumps, because pellets are dear", PUMP, REST),
        (f"## Options\n{HEAT}## Decision\nChosen option: 2, because it is quiet", PUMP, REST),
        (f"## Options\n{HEAT}## Decision\nWe replace wood pellets with a heat pump.", PUMP, REST),
        (f"## Options\n{HEAT}## Decision\nWood pellets are too dear. We take the heat pump.", PUMP, REST),
        (f"## Alternatives\n{HEAT}## Decision\nChosen alternative: Heat pump\n## Pros and Cons\n### Heat pump\n* Bad, because dear", PUMP, REST),
        (f"## Alternatives\n{HEAT}## Decision\nWe do not burn wood pellets but run a heat pump.", PUMP, REST),
        (f"## Alternatives\n{HEAT}## Decision\nBecause it is quiet, we take a heat pump.", PUMP, REST),
        ("## Options\n- Redis\n- Redis Streams\n## Decision\nWe use Redis Streams.", "Redis Streams", ["Redis"]),
        ("## Options\n- Oak - not chosen\n- Cork - chosen because it is warm", "Cork", ["Oak - not chosen"]),
        ("## Decision\nSlate.\n## Alternatives\nThatch was rejected because:\n- It burns.\n- It rots.\n\nWe considered tin, but:\n- It is loud.", None, ["Thatch", "tin"]),
        ("## Decision\nSlate.\n## Alternatives\nWe rejected these:\n- Thatch\n- Tin", None, ["Thatch", "Tin"]),
        ("## Decision\nSlate.\n## Alternatives\n### Thatch of reed\nOld.\n### Pros of thatch of reed\nWarm.\n### Cons of thatch\nIt burns.", None, ["Thatch of reed"]),
        ("## Decision\nSlate.\n## Alternatives\n### Pros of Tin\nLight.\n### Cons of Tin\nLoud.\n### Pros of Thatch\nWarm.", None, ["Tin", "Thatch"]),
    ],
)  # fmt: skip
def test_options_are_found_with_the_chosen_one(read, text, chosen, rejected):
    [record] = read({"0001-a.md": f"# A title\n{text}"}).records

    assert (record.chosen, record.rejected) == (chosen, rejected)


@pytest.mark.parametrize(
    ("text", "rejected"),
    [
        (f"## Options\n{HEAT}## Decision\nChosen option: \"The compressor\", because it is quiet", []),
        (f"## Options\n{HEAT}## Decision\nChosen option: \"Heat pump and wood pellets\"", []),
        (f"## Options\n{HEAT}## Decision\nA blend of options 1 and 2.", []),
        (f"## Options\n{HEAT}## Decision\nWe will not use an electric heat pump.", []),
        (f"## Options\n{HEAT}## Decision\nWe leave it unheated. In frost we also use an electric heat pump.", REST[:1]),
        ("## Decision\nA heat pump warms it.\n## Alternatives\n- Pellets\n- **Electric heat pump unit**: quiet", ["Pellets"]),
        (f"## Decision\nWe met. We argued. We voted. It will be a heat pump.\n## Alternatives\n{HEAT}".strip(), REST),
        (f"## Alternatives\n{HEAT}## Decision\nWe buy a compressor.", []),
        ("## Options\n### Heat\n#### 1. Electric heat pump\n#### 2. Stove\n### Light\n#### 1. Lamp\n## Decision\nA compressor gives heat and light.", []),
        ("## Options\n1. Day\n2. Night\n\nWith:\n- A. Heat pump\n- B. Stove\n## Decision\nOption 1, with option A.", []),
        ("## Alternatives\n### A: Heat pump\n### B: Stove", []),
        ("## Options\n### Heat source\n- Pump\n- Stove\n### Heat pump timer\n- Dial\n## Decision\nThe heat source is a pump.", []),
    ],
)  # fmt: skip
def test_an_option_that_may_have_been_chosen_stays_text_with_a_warning(read, text, rejected):
    reading = read({"0001-a.md": f"# A title\n{text}"})

    [record], [warning] = reading.records, reading.warnings
    assert (record.rejected, "pump" in (record.chosen or "")) == (rejected, False)
    assert "kept as text" in warning and "heat pump" in warning.lower() and text in record.fields["content"]


LISTED = "## Options\n\n- Redis\n- Kafka\n\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            LISTED + "## Pros and Cons\n\n### Kafka\n\n<https://kafka.example>\n\n* Bad, because heavy",
            "- Bad, because heavy",
        ),
        (
            LISTED + "## Pros and Cons\n\n### Option 2\n\n#### Cons\n\n* Heavy\n\n### Option 1\n\nFine.",
            "Cons:\n- Heavy",
        ),
        (LISTED + "## Why not Kafka?\n\nHeavy.", "Heavy."),
        (LISTED + "## Analysis\n\n| | Redis | Kafka |\n|-|-|-|\n| Weight | Light | Heavy |", "Weight: Heavy"),
        (LISTED + "## Rationale\n\nIt is Friday. Kafka is too heavy.", "Kafka is too heavy."),
        (LISTED + "## Rationale\n\n- Kafka: heavy\n- Redis: light", "heavy"),
        ("## Options\n\n### Kafka\n\nHeavy.\n\n```\ncode\n```\n\n### Redis\n\nLight.", "Heavy."),
        ("## Options\n\n- Kafka\n  - Heavy\n- Redis\n  - Light", "- Heavy"),
        ("## Alternatives\n\n1. **Kafka**: heavy.\n\n   And dear.\n2. **Mail** - slow", "heavy.\n\nAnd dear."),
        ("## Options\n\n**Kafka**\n\nHeavy.\n\n**Cons:**\n\n- Dear\n\n**Redis**\n\nLight.", "Heavy.\n\nCons:\n- Dear"),
        ("## Options\n\n| Option | Pro | Con |\n|-|-|-|\n| Kafka | | Heavy |\n| Redis | Light | |", "Con: Heavy"),
        (LISTED + "## Consequences\n\nKafka stays for the logs.", None),
    ],
)
def test_an_option_gets_its_reason_from_the_usual_forms(read, text, reason):
    decision = '## Decision\n\nChosen option: "Redis", because it is there.'
    [record] = read({"0001-queue.md": f"# Queue\n\n{decision}\n\n{text}\n"}).records

    assert record.reasons.get("Kafka") == reason
    assert record.reasons["Redis"].startswith("it is there.")


def test_the_reason_for_the_choice_may_speak_against_another_option(read):
    decision = '## Decision\n\nChosen option: "Redis", because\n\n* it is there\n* Kafka needs a cluster'
    [record] = read({"0001-queue.md": f"# Queue\n\n{LISTED}{decision}\n"}).records

    assert record.reasons["Kafka"] == "Kafka needs a cluster"
