"""From camera or video to hand skeletons."""
