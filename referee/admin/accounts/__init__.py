"""What players do with their own accounts: devices, codes, replay links, records and their data."""
