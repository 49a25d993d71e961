"""Work that both trains and stores, for the app, the command and the library alike."""
