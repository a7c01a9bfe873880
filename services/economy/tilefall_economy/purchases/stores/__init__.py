"""Each store's protocol, behind the one interface in store.py. Nothing here touches a wallet."""
