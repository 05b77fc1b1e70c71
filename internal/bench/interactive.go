package main

func (b *bench) interactive() {}
