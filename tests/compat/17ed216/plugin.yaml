7f8898d41b36:
  daemon: figures
  rule: uncited-figure
  tier: flag
  about: [share]
  summary: It gives the figure 12.5 per cent and cites no source.
  moves: [cite]
