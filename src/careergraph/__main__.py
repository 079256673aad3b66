from careergraph.cli.main import main

main()
