"""What an operator does, written once for the command line, the API and the console."""
