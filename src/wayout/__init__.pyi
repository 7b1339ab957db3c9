# The public names, for type checkers and editors. `__init__.py` imports each on first use.

from wayout import rules as rules
from wayout._core.errors import InputError as InputError
from wayout._core.errors import LimitError as LimitError
from wayout._core.errors import WayoutError as WayoutError
from wayout._core.source import Source as Source
from wayout.formats.builder import Blueprint as Blueprint
from wayout.formats.builder import MazeBuilder as MazeBuilder
from wayout.formats.drawn.text import TextFileMazeBuilder as TextFileMazeBuilder
from wayout.formats.graphs.loader import load_graph as load_graph
from wayout.formats.loader import load as load
from wayout.formats.loader import register_builder as register_builder
from wayout.formats.writer import save as save
from wayout.graph.model import Graph as Graph
from wayout.grid.fields import GridDistances as GridDistances
from wayout.grid.generators.catalogue import generate as generate
from wayout.grid.model import Grid as Grid
from wayout.grid.path import GridPath as GridPath
from wayout.lab.console import ConsoleView as ConsoleView
from wayout.lab.exports import save_route as save_route
from wayout.lab.exports import save_surface as save_surface
from wayout.lab.game.commands import Command as Command
from wayout.lab.game.commands import CommandHistory as CommandHistory
from wayout.lab.game.commands import MoveCommand as MoveCommand
from wayout.lab.game.commands import Player as Player
from wayout.lab.pictures import PictureView as PictureView
from wayout.lock.model import Lock as Lock
from wayout.lock.model import open_lock as open_lock
from wayout.search.batch.batch import Batch as Batch
from wayout.search.batch.cost_matrix import cost_matrix as cost_matrix
from wayout.search.batch.solve_many import solve_many as solve_many
from wayout.search.compiled.decorator import compiled as compiled
from wayout.search.distances import Distances as Distances
from wayout.search.events import Event as Event
from wayout.search.events import Observer as Observer
from wayout.search.query import Query as Query
from wayout.search.result import Result as Result
from wayout.search.result import Status as Status
from wayout.search.shortest_paths import ShortestPaths as ShortestPaths
from wayout.search.solver import Solver as Solver
from wayout.search.solver import solve as solve
from wayout.search.space import Space as Space
from wayout.search.strategies import AStarStrategy as AStarStrategy
from wayout.search.strategies import BFSStrategy as BFSStrategy
from wayout.search.strategies import DFSStrategy as DFSStrategy
from wayout.search.strategies import DijkstraStrategy as DijkstraStrategy
from wayout.search.strategies import IDAStarStrategy as IDAStarStrategy
from wayout.search.strategies import JumpPointStrategy as JumpPointStrategy
from wayout.search.strategies import PathFindingStrategy as PathFindingStrategy
from wayout.search.strategies import ThetaStarStrategy as ThetaStarStrategy
from wayout.search.surveys import distances as distances
from wayout.search.surveys import level_sizes as level_sizes
from wayout.search.surveys import shortest_paths as shortest_paths
from wayout.warmup.plan import warm_up as warm_up

__version__: str
_MODULE_OF: dict[str, str]
