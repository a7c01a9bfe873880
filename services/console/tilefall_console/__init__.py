"""The staff's web pages. They keep nothing, and call the services as the person signed in."""
