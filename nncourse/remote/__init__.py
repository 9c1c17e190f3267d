"""The process boundary: a learner's cells run in a worker, and only plain values come back.

In the judge: `server`, `session`, `link`, `watchdog`, `launching`, `magics`, `support`.
In the fork server and the worker: `boot`, `forking`, `confinement`, `worker`, `notebook`, `inert`.
Between them: `channel`, `wire`, `changes`.
"""

from nncourse.remote.cells import Cell, CellError, CellResult
from nncourse.remote.limits import Limits
from nncourse.remote.server import Server
from nncourse.remote.session import Session
from nncourse.remote.support import require_confinement

__all__ = ["Cell", "CellError", "CellResult", "Limits", "Server", "Session", "require_confinement"]
