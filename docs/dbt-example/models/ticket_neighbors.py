from bowsql.dbt import neighbors


def model(dbt, session):
    return neighbors(dbt, session, dbt.ref("tickets"), id="ticket_id", title="subject", body="description", top_k=3)
