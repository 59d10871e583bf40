from feedspider.cli import main

main()
