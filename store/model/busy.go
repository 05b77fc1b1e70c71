package model

// BusyMachine is in the message of a time-out that waiting for a core can explain.
const BusyMachine = "the machine was busy"
