"""The requests that every model counts. The chat is made up, in English."""

from collections.abc import Iterable, Iterator
from itertools import cycle

from token_almanac.billing.apis.conversation import Conversation, Message, Role, Tool
from token_almanac.studies.requests.tools import spread

SIZES = (1, 5, 20, 100)
QUESTION = "Which trains leave for Lyon on Friday morning, and what does a ticket cost?"
SYSTEM = (
    "You help the customers of a railway. Answer briefly and politely, give times on the 24-hour "
    "clock and prices in euros, and never book or cancel without asking first."
)
TURNS = (
    QUESTION,
    "Three trains leave on Friday morning, at 06:50, 08:20 and 10:55. Each takes about two hours. "
    "A standard ticket costs from 39 to 74 euros, and the earliest train is the cheapest.",
    "I have a meeting near the old town at eleven. Is the second one early enough?",
    "Yes. It arrives at 10:22, and the metro reaches the old town in about fifteen minutes. If a "
    "delay would be a problem, the earlier train leaves you more room.",
    "I'll risk it. Can I take a bicycle?",
    "A folding bicycle travels free as luggage. Any other needs a reserved place, which costs 10 "
    "euros, and two places are left on that train.",
    "It folds. What about coming back the same evening?",
    "The last three trains back leave at 18:04, 19:34 and 21:04. The first is nearly full. The "
    "other two have seats from 45 euros.",
    "Could I change the return if the meeting runs late?",
    "With a flexible ticket you can change it free until the train leaves. It costs 20 euros more. "
    "A standard ticket can be changed until the day before, for a fee of 19 euros.",
    "Flexible, then, on the middle one. Do I get anything off with a business card?",
    "The card takes 30% off flexible fares, so the return would cost 45.50 euros. It doesn't apply "
    "to the standard fare on the way out.",
    "Good. I'd like a quiet seat with a table and a socket both ways.",
    "Coach 4 is the quiet coach, and all of its seats have sockets. I can offer seat 61, at a "
    "table by the window, in both directions.",
    "That's fine. How much is it altogether?",
    "The outward ticket is 58 euros and the return is 45.50, which makes 103.50 euros. The seats "
    "are included. Shall I book them?",
    "Yes, please, on the card that I used last time.",
    "Both tickets are booked, and I have sent them to your email address. Please have your "
    "business card with you on the way back.",
    "Thank you. Can you also send an invoice in my company's name?",
)


def examples(tools: Iterable[Tool]) -> Iterator[tuple[str, Conversation]]:
    """One message, the tenth request of a chat, and that one message with tools."""
    asked = (Message("user", (QUESTION,)),)
    roles: tuple[Role, ...] = ("user", "assistant")
    turns = (Message(role, (text,)) for role, text in zip(cycle(roles), TURNS))
    yield "message", Conversation("openai-chat", asked)
    yield "chat", Conversation("openai-chat", (Message("system", (SYSTEM,)), *turns))
    distinct = list({tool.name: tool for tool in tools}.values())  # a request names each once
    for size in sorted({min(size, len(distinct)) for size in SIZES} - {0}):
        yield "tools", Conversation("openai-chat", asked, spread(distinct, size))
