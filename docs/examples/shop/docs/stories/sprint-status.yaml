development_status:
  1-1-gift-cards: ready-for-dev
