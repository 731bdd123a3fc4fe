/** A small project with source, tests, docs and an example, which the retrieval tests ask about. */
export const SHOP = {
  "shop/__init__.py": "",
  "shop/cart.py": `from shop.tax import levy_for
from shop.mailer import send_receipt


class Basket:
    def __init__(self):
        self.items = []


class Cart(Basket):
    """What a customer is about to buy."""

    def add_item(self, item):
        """Puts an item in the cart."""
        if item.quantity < 1:
            raise ValueError("quantity must be at least one")
        self.items.append(item)

    def checkout(self, customer):
        """Charges the customer for the items, and confirms the order."""
        total = sum(item.price for item in self.items)
        total += levy_for(total, customer.region)
        send_receipt(customer, total)
        return total
`,
  "shop/tax.py": `RATES = {"eu": 0.2}


def levy_for(amount, region):
    """The sales tax that a region takes."""
    return amount * RATES.get(region, 0)
`,
  "shop/mailer.py": `def send_receipt(customer, total):
    """Emails a receipt."""
    return deliver(customer.address, f"You paid {total}")


def deliver(address, body):
    return (address, body)
`,
  "shop/backoff.py": `class RetryPolicy:
    """Waits longer after each failed attempt."""

    def delay(self, attempt):
        return 2 ** attempt
`,
  "shop/accounts.py": `def sign_in(user):
    # 验证用户登录状态
    # 사용자 비밀번호를 확인한다
    return user.active
`,
  "tests/test_cart.py": `from shop.cart import Cart


def test_checkout_charges_the_customer():
    assert Cart().checkout(None) == 0
`,
  "examples/quick.py": "from shop.cart import Cart\n\n\ndef demo():\n    print(Cart().checkout(None))\n",
  "docs/hosting.md": "# Hosting\n\n## Behind nginx\n\nDeploy the shop with gunicorn, and let nginx proxy to it.\n",
};

/** Each row of a query's data as `file symbol`. */
export const placesOf = ({ rows }) => rows.map(([, file, , , symbol]) => (symbol ? `${file} ${symbol}` : file));

/** The headings of a reply's text, as `file symbol`. */
export const headingsOf = (text) =>
  [...text.matchAll(/^(\S+):\d+-\d+(?: (?!\(of )(.+?))?(?: \(of [\d-]+\))?$/gm)].map(([, file, symbol]) =>
    symbol ? `${file} ${symbol}` : file,
  );

export const routeOf = (text) => /\[route (\w+)/.exec(text)[1];

/** Waiting for the index must not depend on how busy the machine is. */
export const PATIENT = { index_wait_ms: 50_000, call_ms: 55_000 };
