"""What runs behind the pages: each visitor's state, their jobs, and the server's start."""
