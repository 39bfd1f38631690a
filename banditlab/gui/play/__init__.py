"""The Play view: the user pulls the arms, with the truth hidden."""
