"""The electric train of Densha de GO! Final (`ttTrainGo`), on published figures."""
