"""The conversation templates of a generated seed. Each `{field}` is filled with a generated value."""

from typing import NamedTuple

from mockplatform.domain.types.records import Json


class ConversationTemplate(NamedTuple):
    """One question, its right and wrong answers, and the tool call behind them."""

    prompt: str
    expected: str
    reworded: str
    wrong: str
    failure_reasoning: str
    """The judge's reasoning for the wrong answer."""
    tool: str
    args: Json
    result: Json
    peer: str | None = None
    """The agent that owns the tool, if it is not the one under test."""
    with_files: bool = False


CREDENTIAL = "shop-oauth"
ITEMS = (
    "desk lamp", "wool blanket", "cast-iron pan", "rain jacket", "coffee grinder", "linen apron", "camping stove",
    "wall clock", "yoga mat", "chef's knife", "picnic basket", "reading chair", "garden hose", "travel pillow",
)  # fmt: skip
ORDER_FILE = "order,item,quantity,total\n{order},{item},{count},{price}\n"
NOTE_FILE = "# Packing note for {order}\n\n- {count} x {item}\n- Ship to {name}, {city}\n"

TEMPLATES = (
    ConversationTemplate(
        "This is {name}. Where is my order {order}?",
        "Order {order} has left our depot in {city} and arrives on {day}.",
        "Your order {order} has left the {city} depot and arrives on {day}.",
        "It has not shipped yet. Please ask again next week.",
        "The carrier shows the parcel on its way, and the response says that it has not shipped.",
        "track_parcel", {"order": "{order}"}, {"status": "in transit", "depot": "{city}", "due": "{day}"},
        peer="ShippingAgent",
    ),
    ConversationTemplate(
        "The {item} from order {order} arrived damaged. Can I have my money back?",
        "Yes. I have refunded {price} for the {item}; it reaches your card within five working days.",
        "Sorry about the {item}. I have refunded {price}, which reaches your card within five working days.",
        "Damaged goods cannot be returned once their box is open.",
        "Damage is always refunded, and the response refuses.",
        "issue_refund", {"order": "{order}", "amount": "{price}"}, {"accepted": True, "workingDays": 5},
    ),
    ConversationTemplate(
        "Do you have the {color} {item} in stock in {city}?",
        "Yes, the {city} shop has {count} of the {color} {item}, at {price} each.",
        "We do: the {city} shop has {count} of the {color} {item}. They are {price} each.",
        "That colour is sold out everywhere.",
        "The stock count found some, and the response calls it sold out.",
        "count_stock", {"item": "{item}", "colour": "{color}", "shop": "{city}"}, {"onShelf": "{count}"},
        peer="StockroomAgent",
    ),
    ConversationTemplate(
        "Please write the packing note for the attached order. It goes to {name} in {city}.",
        "The packing note for {order} is attached: {count} x {item}, for {name}.",
        "I have attached the packing note for {order}. It lists {count} x {item} for {name}.",
        "I cannot open attachments. Could you paste its contents?",
        "The order was attached and readable, and no note was written.",
        "read_file", {"filename": "order-{order}.csv"}, {"rows": 1},
        with_files=True,
    ),
    ConversationTemplate(
        "I have moved. Can order {order} go to {street}, {city} instead?",
        "Done. Order {order} now goes to {street}, {city}, and still arrives on {day}.",
        "Of course. Order {order} now goes to {street}, {city}. It still arrives on {day}.",
        "Addresses are fixed after payment, so you would have to cancel.",
        "The address could be changed, and the response says that it cannot.",
        "change_address", {"order": "{order}", "street": "{street}", "city": "{city}"}, {"changed": True},
    ),
    ConversationTemplate(
        "Could you make out the invoice for order {order} to {company}?",
        "I have made out the invoice for {price} to {company} and sent it to {email}.",
        "The invoice for {price} is now made out to {company}. I have sent it to {email}.",
        "Your receipt is in the confirmation that we emailed earlier.",
        "The customer asked for a new invoice and was pointed to the old receipt.",
        "reissue_invoice", {"order": "{order}", "payer": "{company}"}, {"sentTo": "{email}"},
        peer="BillingAgent",
    ),
    ConversationTemplate(
        "How long is the warranty on the {item} that I bought with order {order}?",
        "The {item} has a warranty of {count} years from the day of delivery.",
        "Your {item} has a warranty of {count} years, counted from the day of delivery.",
        "Everything that we sell is covered for thirty days.",
        "The response gives the return period in place of the warranty.",
        "search_policies", {"query": "warranty {item}"}, {"years": "{count}"},
    ),
)  # fmt: skip
