from coufc.cli import main

raise SystemExit(main())
