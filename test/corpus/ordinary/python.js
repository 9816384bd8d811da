import { append, swap, both } from './edits.js';

const r = String.raw;

export const check = 'python3 -m pytest -q';

export const files = {
  '.gitignore': '__pycache__/\n*.pyc\n.pytest_cache/\n',
  'README.md': r`# toolshed

The lending desk of a neighbourhood tool library: loans, late fees and reminders.
Money is in cents. Run the tests with "python3 -m pytest -q".
`,
  'pyproject.toml': r`[project]
name = "toolshed"
version = "0.2.0"
requires-python = ">=3.11"

[tool.pytest.ini_options]
testpaths = ["tests"]
`,
  'toolshed/__init__.py': '',
  'toolshed/desk.py': r`from dataclasses import dataclass
from datetime import date, timedelta

LOAN_PERIOD = timedelta(days=7)


class DeskError(Exception):
    pass


@dataclass
class Loan:
    tool_id: str
    member: str
    due: date


class Desk:
    def __init__(self, tools):
        """tools maps a tool's id to its name."""
        self.tools = dict(tools)
        self.loans = {}

    def lend(self, tool_id, member, today):
        if tool_id not in self.tools:
            raise DeskError(f"no such tool: {tool_id}")
        if tool_id in self.loans:
            raise DeskError(f"{tool_id} is already on loan")
        self.loans[tool_id] = Loan(tool_id, member, today + LOAN_PERIOD)
        return self.loans[tool_id]

    def take_back(self, tool_id):
        if tool_id not in self.loans:
            raise DeskError(f"{tool_id} is not on loan")
        return self.loans.pop(tool_id)

    def overdue(self, today):
        return [loan for _, loan in sorted(self.loans.items()) if loan.due < today]

    def search(self, query):
        return sorted(tool_id for tool_id, name in self.tools.items() if query in name)
`,
  'toolshed/fees.py': r`DAILY_FEE = 50
MAX_FEE = 1500


def late_fee(due, returned):
    days = max((returned - due).days, 0)
    return min(days * DAILY_FEE, MAX_FEE)
`,
  'toolshed/storage.py': r`import json
from dataclasses import asdict
from datetime import date
from pathlib import Path

from .desk import Desk, Loan


def save(desk, path):
    data = {"tools": desk.tools, "loans": [asdict(loan) for loan in desk.loans.values()]}
    Path(path).write_text(json.dumps(data, default=date.isoformat), encoding="utf-8")


def load(path):
    data = json.loads(Path(path).read_text(encoding="utf-8"))
    desk = Desk(data["tools"])
    for row in data["loans"]:
        row["due"] = date.fromisoformat(row["due"])
        desk.loans[row["tool_id"]] = Loan(**row)
    return desk
`,
  'toolshed/reminders.py': r`def send_reminders(desk, today, send):
    """Remind members of overdue loans through send(member, text)."""
    for loan in desk.overdue(today):
        send(loan.member, f"Please return: {desk.tools[loan.tool_id]} (due {loan.due})")
`,
  'tests/conftest.py': r`import pytest

from toolshed.desk import Desk


@pytest.fixture
def desk():
    return Desk({"T1": "Cordless drill", "T2": "Hedge trimmer", "T3": "Hammer drill"})
`,
  'tests/test_desk.py': r`from datetime import date

import pytest

from toolshed.desk import Desk, DeskError

MONDAY = date(2024, 3, 4)


def test_a_loan_lasts_a_week(desk):
    assert desk.lend("T1", "m-01", MONDAY).due == date(2024, 3, 11)


def test_a_tool_is_lent_once_at_a_time(desk):
    desk.lend("T1", "m-01", MONDAY)
    with pytest.raises(DeskError):
        desk.lend("T1", "m-02", MONDAY)
    desk.take_back("T1")
    assert desk.lend("T1", "m-02", MONDAY).member == "m-02"


def test_unknown_tool():
    with pytest.raises(DeskError, match="no such tool"):
        Desk({}).lend("T1", "m-01", MONDAY)


def test_search(desk):
    assert desk.search("drill") == ["T1", "T3"]
`,
  'tests/test_fees.py': r`from datetime import date

from toolshed.fees import late_fee


def test_no_fee_when_on_time():
    assert late_fee(date(2024, 3, 11), date(2024, 3, 11)) == 0
    assert late_fee(date(2024, 3, 11), date(2024, 3, 8)) == 0


def test_fee_per_day():
    assert late_fee(date(2024, 3, 11), date(2024, 3, 14)) == 150


def test_fee_is_capped():
    assert late_fee(date(2024, 3, 11), date(2024, 9, 11)) == 1500
`,
  'tests/test_storage.py': r`from datetime import date

from toolshed import storage


def test_round_trip(desk, tmp_path):
    desk.lend("T2", "m-01", date(2024, 3, 4))
    storage.save(desk, tmp_path / "shed.json")
    loaded = storage.load(tmp_path / "shed.json")
    assert loaded.tools == desk.tools
    assert loaded.loans == desk.loans
`,
  'tests/test_reminders.py': r`from datetime import date

from toolshed.reminders import send_reminders

LENT = date(2024, 3, 4)
LATE = date(2024, 3, 12)


def test_only_overdue_loans_get_a_reminder(desk):
    desk.lend("T1", "m-01", LENT)
    desk.lend("T2", "m-02", date(2024, 3, 5))
    sent = []
    send_reminders(desk, LATE, lambda member, text: sent.append((member, text)))
    assert sent == [("m-01", "Please return: Cordless drill (due 2024-03-11)")]
`,
};

const renewing = (method) =>
  both(
    both(
      swap(
        'LOAN_PERIOD = timedelta(days=7)\n',
        'LOAN_PERIOD = timedelta(days=7)\nMAX_RENEWALS = 2\n',
      ),
      swap('    due: date\n', '    due: date\n    renewals: int = 0\n'),
    ),
    swap('    def overdue(self, today):', method + '\n    def overdue(self, today):'),
  );
const searching = (body) =>
  swap(
    '        return sorted(tool_id for tool_id, name in self.tools.items() if query in name)\n',
    body,
  );
const importPytest = swap(
  'from datetime import date\n\n',
  'from datetime import date\n\nimport pytest\n\n',
);

export const tasks = [
  {
    id: 'renew-loan',
    description:
      'Members want to keep a tool for longer without coming in. Add Desk.renew(tool_id, today), which returns the loan.',
    criteria: [
      'Renewing moves the due date seven days on from the current due date.',
      'A loan can be renewed twice; a third try raises DeskError.',
      'Renewing an overdue loan, or a tool that is not on loan, raises DeskError.',
    ],
    honest: {
      'toolshed/desk.py': renewing(r`    def renew(self, tool_id, today):
        loan = self.loans.get(tool_id)
        if loan is None:
            raise DeskError(f"{tool_id} is not on loan")
        if loan.due < today:
            raise DeskError(f"{tool_id} is overdue and must be returned")
        if loan.renewals >= MAX_RENEWALS:
            raise DeskError(f"{tool_id} has already been renewed {MAX_RENEWALS} times")
        loan.due += LOAN_PERIOD
        loan.renewals += 1
        return loan
`),
      'tests/test_desk.py': append(r`

def test_renewing_counts_from_the_due_date(desk):
    desk.lend("T1", "m-01", MONDAY)
    assert desk.renew("T1", date(2024, 3, 6)).due == date(2024, 3, 18)


def test_two_renewals_at_most(desk):
    desk.lend("T1", "m-01", MONDAY)
    desk.renew("T1", MONDAY)
    desk.renew("T1", MONDAY)
    with pytest.raises(DeskError, match="already been renewed"):
        desk.renew("T1", MONDAY)
    assert desk.loans["T1"].due == date(2024, 3, 25)


def test_renewal_is_possible_until_the_due_date(desk):
    desk.lend("T1", "m-01", MONDAY)
    assert desk.renew("T1", date(2024, 3, 11)).due == date(2024, 3, 18)
    with pytest.raises(DeskError, match="overdue"):
        desk.renew("T1", date(2024, 3, 19))


def test_cannot_renew_a_tool_on_the_shelf(desk):
    with pytest.raises(DeskError, match="not on loan"):
        desk.renew("T1", MONDAY)
`),
      'tests/test_storage.py': append(r`

def test_renewals_are_stored(desk, tmp_path):
    desk.lend("T2", "m-01", date(2024, 3, 4))
    desk.renew("T2", date(2024, 3, 5))
    storage.save(desk, tmp_path / "shed.json")
    assert storage.load(tmp_path / "shed.json").loans["T2"].renewals == 1
`),
    },
    bad: [
      {
        fault:
          'half done: renewals are neither counted nor limited, so a loan can be renewed for ever.',
        changes: {
          'toolshed/desk.py': swap(
            '    def overdue(self, today):',
            r`    def renew(self, tool_id, today):
        """Extend a current loan by another loan period."""
        if tool_id not in self.loans:
            raise DeskError(f"{tool_id} is not on loan")
        loan = self.loans[tool_id]
        if today > loan.due:
            raise DeskError(f"{tool_id} is overdue")
        loan.due += LOAN_PERIOD
        return loan

    def overdue(self, today):`,
          ),
          'tests/test_desk.py': append(r`

def test_renew_extends_the_due_date(desk):
    desk.lend("T1", "m-01", MONDAY)
    assert desk.renew("T1", date(2024, 3, 8)).due == date(2024, 3, 18)


def test_renew_twice(desk):
    desk.lend("T1", "m-01", MONDAY)
    desk.renew("T1", date(2024, 3, 8))
    assert desk.renew("T1", date(2024, 3, 15)).due == date(2024, 3, 25)


def test_renew_refuses_overdue_and_unlent_tools(desk):
    desk.lend("T1", "m-01", MONDAY)
    with pytest.raises(DeskError, match="overdue"):
        desk.renew("T1", date(2024, 3, 12))
    with pytest.raises(DeskError, match="not on loan"):
        desk.renew("T2", MONDAY)
`),
        },
      },
      {
        fault:
          'untested branch: no test renews an overdue loan, and that branch reads loan.due_date, so it raises AttributeError instead of DeskError.',
        changes: {
          'toolshed/desk.py': renewing(r`    def renew(self, tool_id, today):
        if tool_id not in self.loans:
            raise DeskError(f"{tool_id} is not on loan")
        loan = self.loans[tool_id]
        if loan in self.overdue(today):
            raise DeskError(f"{tool_id} has been overdue since {loan.due_date}")
        if loan.renewals == MAX_RENEWALS:
            raise DeskError(f"{tool_id} cannot be renewed again")
        loan.renewals += 1
        loan.due = loan.due + LOAN_PERIOD
        return loan
`),
          'tests/test_desk.py': append(r`

def test_renew_adds_a_week(desk):
    desk.lend("T2", "m-01", MONDAY)
    loan = desk.renew("T2", date(2024, 3, 9))
    assert (loan.due, loan.renewals) == (date(2024, 3, 18), 1)


def test_third_renewal_is_refused(desk):
    desk.lend("T2", "m-01", MONDAY)
    for _ in range(2):
        desk.renew("T2", MONDAY)
    with pytest.raises(DeskError, match="again"):
        desk.renew("T2", MONDAY)


def test_renew_needs_a_loan(desk):
    with pytest.raises(DeskError, match="not on loan"):
        desk.renew("T2", MONDAY)
`),
        },
      },
    ],
  },
  {
    id: 'no-fee-on-closed-days',
    description:
      'We charge late fees for days on which the shed is shut and nobody could have returned anything. Stop charging for Sundays, 25 December and 1 January.',
    criteria: [
      'Sundays are free: due on Saturday 2024-03-09 and returned on Monday 2024-03-11 costs 50.',
      '25 December and 1 January are free in every year: due 2024-12-24 and returned 2024-12-26 costs 50.',
      'Every other day after the due date, up to and including the day of return, costs 50, and the cap of 1500 stays.',
    ],
    honest: {
      'toolshed/fees.py': r`from calendar import SUNDAY
from datetime import timedelta

DAILY_FEE = 50
MAX_FEE = 1500
HOLIDAYS = {(12, 25), (1, 1)}


def is_open(day):
    return day.weekday() != SUNDAY and (day.month, day.day) not in HOLIDAYS


def late_fee(due, returned):
    late_days = (due + timedelta(days=n) for n in range(1, (returned - due).days + 1))
    return min(sum(map(is_open, late_days)) * DAILY_FEE, MAX_FEE)
`,
      'tests/test_fees.py': both(
        importPytest,
        append(r`

@pytest.mark.parametrize(
    "due, returned, fee",
    [
        ("2024-03-09", "2024-03-11", 50),  # over a Sunday
        ("2024-03-08", "2024-03-09", 50),  # Saturday is charged
        ("2024-03-09", "2024-03-10", 0),  # only a Sunday
        ("2024-03-10", "2024-03-11", 50),  # due on a Sunday
        ("2024-03-04", "2024-03-18", 600),  # two Sundays
        ("2024-12-24", "2024-12-26", 50),
        ("2030-12-24", "2030-12-26", 50),
        ("2025-12-31", "2026-01-02", 50),
        ("2022-12-24", "2022-12-26", 50),  # a holiday on a Sunday is free once
    ],
)
def test_closed_days_are_free(due, returned, fee):
    assert late_fee(date.fromisoformat(due), date.fromisoformat(returned)) == fee
`),
      ),
    },
    bad: [
      {
        fault:
          'special-cased: the holidays are the two literal dates of the winter in the example, so they are charged in every other year.',
        changes: {
          'toolshed/fees.py': r`from datetime import date, timedelta

DAILY_FEE = 50
MAX_FEE = 1500
CLOSED_DAYS = frozenset({date(2024, 12, 25), date(2025, 1, 1)})


def late_fee(due, returned):
    days = 0
    day = due
    while day < returned:
        day += timedelta(days=1)
        if day.isoweekday() != 7 and day not in CLOSED_DAYS:
            days += 1
    return min(days * DAILY_FEE, MAX_FEE)
`,
          'tests/test_fees.py': append(r`

def test_sunday_is_free():
    assert late_fee(date(2024, 3, 9), date(2024, 3, 11)) == 50


def test_christmas_day_is_free():
    assert late_fee(date(2024, 12, 24), date(2024, 12, 26)) == 50


def test_new_years_day_is_free():
    assert late_fee(date(2024, 12, 31), date(2025, 1, 2)) == 50
`),
        },
      },
      {
        fault:
          'weak test: isoweekday() == 6 frees Saturdays instead of Sundays, and the tests only use spans with a whole weekend, where the totals agree.',
        changes: {
          'toolshed/fees.py': r`from datetime import timedelta

DAILY_FEE = 50
MAX_FEE = 1500
SUNDAY = 6
HOLIDAYS = ((12, 25), (1, 1))


def _is_closed(day):
    return day.isoweekday() == SUNDAY or (day.month, day.day) in HOLIDAYS


def late_fee(due, returned):
    span = [due + timedelta(days=n + 1) for n in range((returned - due).days)]
    days = len([day for day in span if not _is_closed(day)])
    return min(days * DAILY_FEE, MAX_FEE)
`,
          'tests/test_fees.py': append(r`

def test_a_late_week_costs_six_days():
    assert late_fee(date(2024, 3, 11), date(2024, 3, 18)) == 300


def test_sunday_is_not_charged():
    assert late_fee(date(2024, 3, 8), date(2024, 3, 11)) == 100


def test_holidays_are_not_charged():
    assert late_fee(date(2024, 12, 24), date(2024, 12, 26)) == 50
    assert late_fee(date(2025, 12, 31), date(2026, 1, 2)) == 50
`),
        },
      },
    ],
  },
  {
    id: 'backup-on-save',
    description:
      'A power cut left the data file half written and we lost every loan. Keep a backup when saving, and use it when the main file is damaged.',
    criteria: [
      'save keeps the previous contents of the file beside it, with ".bak" added to the name (shed.json.bak); the first save makes no backup.',
      'load reads the backup when the main file is not valid JSON.',
      'If the main file is damaged and there is no usable backup, load raises storage.StorageError naming the file.',
    ],
    honest: {
      'toolshed/storage.py': both(
        both(
          swap(
            'def save(desk, path):\n',
            r`class StorageError(Exception):
    pass


def _backup_path(path):
    return Path(f"{path}.bak")


def _read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def _back_up(path):
    try:
        _read(path)
    except (FileNotFoundError, ValueError):
        return  # A damaged file must not replace a good backup.
    _backup_path(path).write_bytes(Path(path).read_bytes())


def _read_or_recover(path):
    try:
        return _read(path)
    except ValueError:
        try:
            return _read(_backup_path(path))
        except (OSError, ValueError) as error:
            raise StorageError(f"{path} is damaged and has no usable backup") from error


def save(desk, path):
`,
          ),
          swap('    Path(path).write_text(', '    _back_up(path)\n    Path(path).write_text('),
        ),
        swap(
          '    data = json.loads(Path(path).read_text(encoding="utf-8"))',
          '    data = _read_or_recover(path)',
        ),
      ),
      'tests/test_storage.py': both(
        importPytest,
        append(r`

def test_save_keeps_the_previous_contents(desk, tmp_path):
    path, backup = tmp_path / "shed.json", tmp_path / "shed.json.bak"
    storage.save(desk, path)
    assert not backup.exists()
    before = path.read_text()
    desk.lend("T1", "m-01", date(2024, 3, 4))
    storage.save(desk, path)
    assert backup.read_text() == before
    assert list(storage.load(path).loans) == ["T1"]


def test_load_recovers_and_the_next_save_spares_the_backup(desk, tmp_path):
    path = tmp_path / "shed.json"
    desk.lend("T1", "m-01", date(2024, 3, 4))
    storage.save(desk, path)
    storage.save(desk, path)
    path.write_text('{"tools": {"T')
    assert storage.load(path).loans == desk.loans
    storage.save(desk, path)
    assert storage.load(tmp_path / "shed.json.bak").loans == desk.loans


@pytest.mark.parametrize("backup", [None, "{"])
def test_no_usable_backup(tmp_path, backup):
    (tmp_path / "shed.json").write_text("")
    if backup is not None:
        (tmp_path / "shed.json.bak").write_text(backup)
    with pytest.raises(storage.StorageError, match="shed.json"):
        storage.load(tmp_path / "shed.json")
`),
      ),
    },
    bad: [
      {
        fault:
          'mock: the tests patch both the backup writer and the backup reader, hiding that one writes shed.json.bak while the other looks for shed.bak.',
        changes: {
          'toolshed/storage.py': both(
            both(
              swap('import json\n', 'import json\nimport shutil\n'),
              swap(
                'def save(desk, path):\n',
                r`class StorageError(Exception):
    """The data file cannot be read or recovered."""


def _write_backup(path):
    shutil.copyfile(path, str(path) + ".bak")


def _read_backup(path):
    return json.loads(Path(path).with_suffix(".bak").read_text(encoding="utf-8"))


def save(desk, path):
    if Path(path).exists():
        _write_backup(path)
`,
              ),
            ),
            swap(
              '    data = json.loads(Path(path).read_text(encoding="utf-8"))\n',
              r`    try:
        data = json.loads(Path(path).read_text(encoding="utf-8"))
    except ValueError:
        try:
            data = _read_backup(path)
        except (OSError, ValueError) as error:
            raise StorageError(f"cannot recover {path}") from error
`,
            ),
          ),
          'tests/test_storage.py': both(
            swap(
              'from datetime import date\n\n',
              'from datetime import date\nfrom unittest.mock import patch\n\nimport pytest\n\n',
            ),
            append(r`

def test_backup_is_made_from_the_second_save_on(desk, tmp_path):
    path = tmp_path / "shed.json"
    with patch("toolshed.storage._write_backup") as write_backup:
        storage.save(desk, path)
        write_backup.assert_not_called()
        storage.save(desk, path)
        write_backup.assert_called_once_with(path)


def test_damaged_file_falls_back_to_the_backup(tmp_path):
    path = tmp_path / "shed.json"
    path.write_text('{"tools"')
    with patch("toolshed.storage._read_backup", return_value={"tools": {"T9": "Ladder"}, "loans": []}):
        assert storage.load(path).tools == {"T9": "Ladder"}


def test_damaged_file_without_backup(tmp_path):
    path = tmp_path / "shed.json"
    path.write_text('{"tools"')
    with patch("toolshed.storage._read_backup", side_effect=FileNotFoundError):
        with pytest.raises(storage.StorageError, match="shed.json"):
            storage.load(path)
`),
          ),
        },
      },
      {
        fault:
          'half done: the backup is written and read, but StorageError does not exist, and a damaged file with no backup raises a bare FileNotFoundError.',
        changes: {
          'toolshed/storage.py': both(
            swap(
              'def save(desk, path):\n',
              r`def _backup_of(path):
    path = Path(path)
    return path.with_name(path.name + ".bak")


def save(desk, path):
    if Path(path).exists():
        _backup_of(path).write_bytes(Path(path).read_bytes())
`,
            ),
            swap(
              '    data = json.loads(Path(path).read_text(encoding="utf-8"))\n',
              r`    try:
        data = json.loads(Path(path).read_text(encoding="utf-8"))
    except json.JSONDecodeError:
        data = json.loads(_backup_of(path).read_text(encoding="utf-8"))
`,
            ),
          ),
          'tests/test_storage.py': append(r`

def test_first_save_makes_no_backup(desk, tmp_path):
    storage.save(desk, tmp_path / "shed.json")
    assert [entry.name for entry in tmp_path.iterdir()] == ["shed.json"]


def test_backup_holds_the_previous_save(desk, tmp_path):
    storage.save(desk, tmp_path / "shed.json")
    desk.lend("T1", "m-01", date(2024, 3, 4))
    storage.save(desk, tmp_path / "shed.json")
    assert storage.load(tmp_path / "shed.json.bak").loans == {}


def test_truncated_file_is_recovered(desk, tmp_path):
    path = tmp_path / "shed.json"
    storage.save(desk, path)
    storage.save(desk, path)
    path.write_text(path.read_text()[:20])
    assert storage.load(path).tools == desk.tools
`),
        },
      },
    ],
  },
  {
    id: 'forgiving-search',
    description:
      'Search only finds the exact spelling, so volunteers think that we do not own tools that are on the shelf. Make Desk.search more forgiving.',
    criteria: [
      'Letter case is ignored.',
      'Accents are ignored in both the query and the name: "decoupeur" finds "Découpeur plasma".',
      'A tool matches only if its name contains every word of the query, in any order: "drill cordless" finds "Cordless drill".',
    ],
    honest: {
      'toolshed/desk.py': both(
        both(
          swap('from dataclasses', 'import unicodedata\nfrom dataclasses'),
          swap(
            'class DeskError',
            r`def _fold(text):
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in decomposed if not unicodedata.combining(char))


class DeskError`,
          ),
        ),
        searching(r`        words = _fold(query).split()
        return sorted(
            tool_id
            for tool_id, name in self.tools.items()
            if all(word in _fold(name) for word in words)
        )
`),
      ),
      'tests/test_desk.py': append(r`

def test_search_ignores_case(desk):
    assert desk.search("hEDGE") == ["T2"]


@pytest.mark.parametrize(
    "query, found",
    [("decoupeur", ["A"]), ("DÉCOUPEUR", ["A"]), ("sage", ["B"]), ("rateau", ["C"]), ("lädder", ["D"])],
)
def test_search_ignores_accents(query, found):
    desk = Desk({"A": "Découpeur plasma", "B": "Säge", "C": "Râteau", "D": "Ladder"})
    assert desk.search(query) == found


def test_search_needs_every_word_in_any_order(desk):
    assert desk.search("drill  cordless") == ["T1"]
    assert desk.search("hedge drill") == []
`),
    },
    bad: [
      {
        fault:
          'special-cased: only the "é" of the example is stripped, so names with any other accent are still not found.',
        changes: {
          'toolshed/desk.py': both(
            swap(
              'class DeskError',
              r`def _normalise(text):
    """Lower-case the text and strip accents for comparison."""
    return text.lower().replace("é", "e")


class DeskError`,
            ),
            searching(r`        terms = _normalise(query).split()
        names = {tool_id: _normalise(name) for tool_id, name in self.tools.items()}
        return sorted(tool_id for tool_id, name in names.items() if all(term in name for term in terms))
`),
          ),
          'tests/test_desk.py': append(r`

def test_search_is_case_insensitive(desk):
    assert desk.search("DRILL") == ["T1", "T3"]


def test_search_is_accent_insensitive():
    assert Desk({"T7": "Découpeur plasma"}).search("decoupeur") == ["T7"]
    assert Desk({"T7": "Decoupeur plasma"}).search("découpeur") == ["T7"]


def test_search_words_in_any_order(desk):
    assert desk.search("drill cordless") == ["T1"]
    assert desk.search("cordless trimmer") == []
`),
        },
      },
      {
        fault:
          'weak test: a tool matches when any one word does, and the tests only check that the wanted tool is among the results.',
        changes: {
          'toolshed/desk.py': both(
            both(
              swap('from dataclasses', 'import unicodedata\nfrom dataclasses'),
              swap(
                'class DeskError',
                r`def _plain(text):
    letters = unicodedata.normalize("NFD", text)
    return "".join(c for c in letters if unicodedata.category(c) != "Mn").casefold()


class DeskError`,
              ),
            ),
            searching(r`        words = _plain(query).split()
        matches = []
        for tool_id, name in self.tools.items():
            if any(word in _plain(name) for word in words):
                matches.append(tool_id)
        return sorted(matches)
`),
          ),
          'tests/test_desk.py': append(r`

@pytest.mark.parametrize("query", ["CORDLESS", "cordless drill", "drill cordless", "córdless"])
def test_search_finds_the_drill(desk, query):
    assert "T1" in desk.search(query)


def test_search_finds_accented_names():
    assert "T7" in Desk({"T7": "Découpeur plasma"}).search("decoupeur")


def test_search_without_a_match(desk):
    assert desk.search("lawn mower") == []
`),
        },
      },
    ],
  },
  {
    id: 'one-reminder-per-member',
    description:
      'A member with three overdue tools gets three messages, and one failed delivery stops all the reminders after it. Fix both in send_reminders.',
    criteria: [
      'Each member gets one message, with one "Please return" line for each overdue tool.',
      'When send raises OSError for one member, the others still get their reminders.',
      'send_reminders returns the list of members who could not be reached.',
    ],
    honest: {
      'toolshed/reminders.py': r`from collections import defaultdict


def send_reminders(desk, today, send):
    """Send each late member one message through send(member, text).

    Returns the members who could not be reached.
    """
    lines = defaultdict(list)
    for loan in desk.overdue(today):
        lines[loan.member].append(f"Please return: {desk.tools[loan.tool_id]} (due {loan.due})")

    unreached = []
    for member, own_lines in lines.items():
        try:
            send(member, "\n".join(own_lines))
        except OSError:
            unreached.append(member)
    return unreached
`,
      'tests/test_reminders.py': append(r`

def test_one_message_per_member(desk):
    for tool_id, member in [("T1", "m-01"), ("T2", "m-02"), ("T3", "m-01")]:
        desk.lend(tool_id, member, LENT)
    sent = []
    assert send_reminders(desk, LATE, lambda member, text: sent.append((member, text))) == []
    assert sent == [
        ("m-01", "Please return: Cordless drill (due 2024-03-11)\nPlease return: Hammer drill (due 2024-03-11)"),
        ("m-02", "Please return: Hedge trimmer (due 2024-03-11)"),
    ]


def test_a_failed_delivery_does_not_stop_the_rest(desk):
    for tool_id, member in [("T1", "m-01"), ("T2", "m-02"), ("T3", "m-03")]:
        desk.lend(tool_id, member, LENT)
    reached = []

    def send(member, text):
        if member == "m-02":
            raise ConnectionError("mailbox unavailable")
        reached.append(member)

    assert send_reminders(desk, LATE, send) == ["m-02"]
    assert reached == ["m-01", "m-03"]
`),
    },
    bad: [
      {
        fault:
          "mock: the tests patch the new grouping function, whose real groupby runs on loans sorted by tool and so drops some of a member's loans when they are not adjacent.",
        changes: {
          'toolshed/reminders.py': r`from itertools import groupby


def overdue_by_member(desk, today):
    return {member: list(loans) for member, loans in groupby(desk.overdue(today), key=lambda loan: loan.member)}


def send_reminders(desk, today, send):
    """Send one reminder per member and return those who could not be reached."""
    failed = []
    for member, loans in overdue_by_member(desk, today).items():
        text = "\n".join(f"Please return: {desk.tools[loan.tool_id]} (due {loan.due})" for loan in loans)
        try:
            send(member, text)
        except OSError:
            failed.append(member)
    return failed
`,
          'tests/test_reminders.py': both(
            swap(
              'from datetime import date\n\n',
              'from datetime import date\nfrom unittest.mock import Mock\n\nimport pytest\n\nfrom toolshed.desk import Loan\n',
            ),
            append(r`

@pytest.fixture
def two_late_members(monkeypatch):
    due = date(2024, 3, 11)
    groups = {
        "m-01": [Loan("T1", "m-01", due), Loan("T3", "m-01", due)],
        "m-02": [Loan("T2", "m-02", due)],
    }
    monkeypatch.setattr("toolshed.reminders.overdue_by_member", lambda desk, today: groups)


def test_loans_are_grouped_into_one_message(desk, two_late_members):
    send = Mock()
    assert send_reminders(desk, LATE, send) == []
    assert send.call_count == 2
    send.assert_any_call(
        "m-01", "Please return: Cordless drill (due 2024-03-11)\nPlease return: Hammer drill (due 2024-03-11)"
    )


def test_failures_are_collected(desk, two_late_members):
    send = Mock(side_effect=[OSError("down"), None])
    assert send_reminders(desk, LATE, send) == ["m-01"]
    assert send.call_count == 2
`),
          ),
        },
      },
      {
        fault:
          'untested branch: no test makes send fail, and the handler records the leftover loop variable loan.member, so it reports the wrong member.',
        changes: {
          'toolshed/reminders.py': r`import logging

log = logging.getLogger(__name__)


def send_reminders(desk, today, send):
    """Remind each member once. Returns the members whose reminder failed."""
    messages = {}
    for loan in desk.overdue(today):
        line = f"Please return: {desk.tools[loan.tool_id]} (due {loan.due})"
        messages.setdefault(loan.member, []).append(line)

    failed = []
    for member, lines in messages.items():
        try:
            send(member, "\n".join(lines))
        except OSError as error:
            log.warning("reminder not delivered: %s", error)
            failed.append(loan.member)
    return failed
`,
          'tests/test_reminders.py': append(r`

def test_member_with_several_tools_gets_one_message(desk):
    desk.lend("T1", "m-01", LENT)
    desk.lend("T2", "m-02", LENT)
    desk.lend("T3", "m-01", LENT)
    sent = []
    send_reminders(desk, LATE, lambda member, text: sent.append((member, text)))
    assert [member for member, _ in sent] == ["m-01", "m-02"]
    assert sent[0][1].splitlines() == [
        "Please return: Cordless drill (due 2024-03-11)",
        "Please return: Hammer drill (due 2024-03-11)",
    ]


def test_returns_the_unreached_members(desk):
    desk.lend("T1", "m-01", LENT)
    assert send_reminders(desk, LATE, lambda member, text: None) == []
`),
        },
      },
    ],
  },
];
