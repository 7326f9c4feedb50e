"""What fit_ranking.py is made of."""
