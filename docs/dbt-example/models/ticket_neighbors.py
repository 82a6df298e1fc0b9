from bowsql.dbt import neighbors


def model(dbt, session):
    tickets = dbt.ref("tickets")
    return neighbors(dbt, session, tickets, id="ticket_id", title="subject", body="description", keep="team", top_k=3)
