"""The app: its shell, what all pages share, and one folder for each page's sections."""
