from .associations import Association as Association, NormalMean as NormalMean
from .bernoulli import Bernoulli as Bernoulli, BernoulliFit as BernoulliFit
from .boxes import (
    Boxes as Boxes,
    Intervals as Intervals,
    NestedBoxes as NestedBoxes,
    Points as Points,
    Vacuous as Vacuous,
)
from .custom import CustomSets as CustomSets
from .engine import (
    WeakBelief as WeakBelief,
    dempster_shafer as dempster_shafer,
    fiducial as fiducial,
)
from .finite import FiniteAssociation as FiniteAssociation, FiniteSets as FiniteSets
from .fits import ScalarFit as ScalarFit, WeakFit as WeakFit
from .maximal import MaximalBelief as MaximalBelief, maximal_belief as maximal_belief
from .sets import RandomSets as RandomSets, is_at_least_as_efficient as is_at_least_as_efficient
from .shapes import KullbackLeiblerBalls as KullbackLeiblerBalls, OrderedBoxes as OrderedBoxes
from .sharp import EqualRates as EqualRates, OneSample as OneSample
from .vector import VectorAssociation as VectorAssociation, VectorFit as VectorFit
