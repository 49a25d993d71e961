"""What all pages share: navigation, the session, background work and widgets."""
