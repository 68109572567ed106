from .bars import dilation as dilation, focal_sets as focal_sets, intervals as intervals
from .contours import confidence_curve as confidence_curve, contour as contour
from .scripts import is_available as is_available, show as show
from .ternary import triangle as triangle
