"""What `match` stores of its source: kept columns, and one day's rows after another's."""


def test_days_of_text_ids_are_appended(anywhere):
    anywhere.build(["red fox", "blue hen"])
    for day in ([], [{"id": "A-1", "body": "fox"}], [], [{"id": "A-2", "body": "hen"}]):
        anywhere.match(day, top_k=1, exclude_self=True, into="seen", append=True)
    assert list(map(tuple, anywhere.sql("select source_id, id from seen order by 1"))) == [("A-1", 1), ("A-2", 2)]
