"""The app's shell and server, and the widgets that several views share."""
