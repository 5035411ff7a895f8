"""Every reader, in the order in which they are asked. The last takes any table."""

from drop_dash.formats.drop import DROP_GOLD
from drop_dash.formats.harness import HARNESS_LOGS
from drop_dash.formats.squad import SQUAD_GOLD
from drop_dash.formats.table import TABLE
from drop_dash.formats.umimeto import UMIMETO_ROWS
from drop_dash.formats.wana import WANA_RECORDS

READERS = [DROP_GOLD, SQUAD_GOLD, HARNESS_LOGS, WANA_RECORDS, UMIMETO_ROWS, TABLE]
