from . import families as families, priors as priors
from .checks import check as check
from .family_model import FamilyInference as FamilyInference
from .finite_model import FiniteModel as FiniteModel
from .fit import Fit as Fit
from .imprecise import (
    ImpreciseModel as ImpreciseModel,
    JointModel as JointModel,
    coarsened as coarsened,
    with_missing as with_missing,
)
from .inferential_model import InferentialModel as InferentialModel
from .marginal import Marginal as Marginal
from .rivals import by_conditioning as by_conditioning, generalised_bayes as generalised_bayes
from .studies import coverage_study as coverage_study, simulated_checks as simulated_checks
from .validity import is_strongly_valid as is_strongly_valid
