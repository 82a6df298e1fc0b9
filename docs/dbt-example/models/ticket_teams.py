from bowsql.dbt import table


def model(dbt, session):
    corpus = f"{dbt.this.schema}_ticket_neighbors"
    # That model keeps the corpus current, so it has to run first.
    dbt.ref("ticket_neighbors")
    return table(dbt, session, "predictions", schema=corpus, learn={"classify": {"label": "team"}})
