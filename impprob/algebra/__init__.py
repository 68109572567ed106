"""Functions from models to models or numbers."""
