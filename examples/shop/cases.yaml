# npx pagehand eval examples/shop/cases.yaml
# The requests and the expected calls are model-labelled.
functions: ./public/functions/storefront.js

cases:
  - request: Find me wireless headphones
    calls: [{ name: searchProducts, arguments: { query: { $contains: headphones } } }]
  - request: Do you have a lamp for under $40?
    calls: [{ name: searchProducts, arguments: { query: { $contains: lamp }, maxPrice: 40 } }]
  - request: I need something to boil water in
    calls: searchProducts
  - request: Show me backpacks
    calls: [{ name: searchProducts, arguments: { query: { $contains: backpack } } }]
  - request: Add this to my cart
    context: { product: { id: p14, name: Wireless Headphones } }
    calls:
      [
        {
          name: addToCart,
          arguments: { productId: p14, quantity: { $oneOf: [1, { $absent: true }] } },
        },
      ]
  - request: Put two Espresso Mugs in my cart
    calls: [{ name: addToCart, arguments: { productId: p3, quantity: 2 } }]
  - request: Take p3 out of my cart
    calls: [{ name: removeFromCart, arguments: { productId: p3 } }]
  - request: Open the page of product p25
    calls: [{ name: openProduct, arguments: { productId: p25 } }]
  - request: What's in my cart?
    calls: getCart
  - request: How much do I have to pay so far?
    calls: getCart
  - request: Check out now
    calls: checkout
  - request: Where is my last order?
    calls: listMyOrders
  - request: What have I bought here before?
    calls: listMyOrders
  - request: Hello
    calls: []
  - request: Thanks, that's all
    calls: []
