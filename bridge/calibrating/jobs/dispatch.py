"""Finds the device, and hands it to the job that the options ask for."""

from bridge.calibrating.device import configured_device, named_device, only_one_device, plugged_in_device
from bridge.calibrating.jobs.guided import run_guided
from bridge.calibrating.jobs.job import Job
from bridge.calibrating.jobs.recorded import from_recording
from bridge.calibrating.jobs.reset import reset
from bridge.calibrating.jobs.showing import everything_stored, plot, show, stored
from bridge.calibrating.jobs.thresholds import set_thresholds
from bridge.config import Config, load_catalogue
from bridge.errors import UserError


def calibrate(config: Config, job: Job) -> None:
    catalogue = load_catalogue(config)
    device = named_device(job.device, catalogue) if job.device else None
    if not job.device and not job.recording:
        device = configured_device(config.controllers, catalogue) or plugged_in_device(catalogue)
    changes = job.thresholds or job.reset or job.refit or job.buttons or job.describes_lever
    if job.recording:
        stores = [from_recording(device, catalogue, job.recording, job)]
    elif (job.show or job.plot) and not changes:
        stores = stored(device.stores()) if device else everything_stored(catalogue)
    elif device is None:
        raise UserError(
            "No known analog controller is plugged in. Name one, as in `cabbridge calibrate "
            "levers:/dev/ttyUSB0`, `master-controller:/dev/ttyUSB0`, `joystick` or `classic`."
        )
    elif job.thresholds:
        stores = [set_thresholds(device, job)]
    elif job.reset:
        stores = [reset(device, job.lever)]
    else:
        stores = [run_guided(device, job)]
    for store in stores if job.show else ():
        show(store, job.lever)
    if job.plot:
        plot(only_one_device(stores)[-1], job.lever, job.plot)
