from bowsql.cli import main

main()
