from .cdd import Polyhedron as Polyhedron
from .columns import read_data as read_data
from .dataframes import from_dataframe as from_dataframe, to_dataframe as to_dataframe
from .entries import Problem as Problem
from .families import FamilyProblem as FamilyProblem
from .files import dumps as dumps, load as load, loads as loads, save as save
from .hypotheses import DecisionsProblem as DecisionsProblem, PosteriorProblem as PosteriorProblem
from .problem import (
    InferenceProblem as InferenceProblem,
    JudgementProblem as JudgementProblem,
    parse_problem as parse_problem,
    read_problem as read_problem,
)
