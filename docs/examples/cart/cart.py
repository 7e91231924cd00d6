class Cart:
    def __init__(self):
        self.prices = []

    def total(self):
        return 0

    def discount(self):
        return 0
