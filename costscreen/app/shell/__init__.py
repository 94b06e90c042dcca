"""What surrounds the steps: the rail, the menus, the welcome page, help, and the study's file."""
