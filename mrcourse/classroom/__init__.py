"""Running a class, in a folder that stays an ordinary nbgrader course."""
