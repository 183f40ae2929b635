"""What the bounds are called in figures and reports."""

TITLES = {
    "hoeffding": "Hoeffding",
    "rakhlin": "Rakhlin",
    "mcdiarmid": "McDiarmid",
    "bousquet_elisseeff": "Bousquet–Elisseeff",
    "feldman_vondrak": "Feldman–Vondrák",
    "feldman_vondrak_tuned": "Feldman–Vondrák, tuned",
    "chebyshev": "Chebyshev",
    "cantelli": "Cantelli",
    "chebyshev_sharp": "Chebyshev, sharp",
    "cantelli_sharp": "Cantelli, sharp",
    "tilting": "tilting",
    "dyadic": "dyadic",
    "dyadic_tuned": "dyadic, tuned",
    "midpoint": "midpoint",
}
