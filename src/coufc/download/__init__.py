"""Download: public files arrive whole and verified, or not at all."""
