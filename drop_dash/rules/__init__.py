"""The rules that score an answer. Each folder declares all that sets one apart; nothing else asks which is open."""

from drop_dash.rules.choice.rule import CHOICE
from drop_dash.rules.drop.rule import DROP
from drop_dash.rules.squad.rule import SQUAD
from drop_dash.rules.wana.rule import WANA

RULES = {rule.name: rule for rule in (DROP, SQUAD, WANA, CHOICE)}
